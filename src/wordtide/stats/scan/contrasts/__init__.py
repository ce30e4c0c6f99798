"""Before against after, and one group against another, for any matrix of counts with a denominator.

`steps` and `groups` each give a table with a row a word, by way of `cells`. `distance` sums over the words.
"""
