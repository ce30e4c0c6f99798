from wordtide.cli import main

main()
