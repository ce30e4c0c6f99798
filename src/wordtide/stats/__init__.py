"""Statistics: arrays in, arrays out.

scan/      every word of a vocabulary at once, by compiled kernels
curves/    the shares of a few competing forms over time
newton, jackknife, inference, fdr    what all other models share
"""
