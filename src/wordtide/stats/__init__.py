"""Statistics: arrays in, arrays out.

scan/      every word of a vocabulary at once, by compiled kernels
curves/    the shares of a few competing forms over time
regression/  logistic models of a choice, with random effects
newton, jackknife, weight_errors, identifiable, inference, fdr    what all other models share
"""
