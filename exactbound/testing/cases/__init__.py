"""Where each function is tested. Its cases are one `Cases` in its family's module: binomial, gaussian or kl."""
