from exactbound.results.elementary import exp, log, sqrt

__all__ = ["exp", "log", "sqrt"]
