"""How large a trend is: the logistic line and its interval."""
