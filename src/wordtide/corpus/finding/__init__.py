"""Which files a corpus has, in which format, and what is inside its archives."""
