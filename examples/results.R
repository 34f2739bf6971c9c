# Adds R's own answers to a file of vectors, for `exactbound audit --results`.
# Usage: Rscript results.R VECTORS.csv RESULTS.csv

answers <- list(
  binomial_pmf = function(v) dbinom(v$k, v$m, v$p),
  binomial_cdf = function(v) pbinom(v$k, v$m, v$p),
  binomial_sf = function(v) pbinom(v$k, v$m, v$p, lower.tail = FALSE),
  binomial_logcdf = function(v) pbinom(v$k, v$m, v$p, log.p = TRUE),
  binomial_logsf = function(v) pbinom(v$k, v$m, v$p, lower.tail = FALSE, log.p = TRUE),
  binomial_ppf = function(v) qbinom(v$q, v$m, v$p),
  binomial_isf = function(v) qbinom(v$q, v$m, v$p, lower.tail = FALSE),
  binomial_upper = function(v) ifelse(v$k == v$m, 1, qbeta(v$delta, v$k + 1, v$m - v$k, lower.tail = FALSE)),
  binomial_lower = function(v) ifelse(v$k == 0, 0, qbeta(v$delta, v$k, v$m - v$k + 1)),
  occam_upper = function(v) {
    level <- log(v$delta) - v$bits * log(2)
    ifelse(v$k == v$m, 1, qbeta(level, v$k + 1, v$m - v$k, lower.tail = FALSE, log.p = TRUE))
  },
  binomial_pvalue = function(v) mapply(function(...) binom.test(...)$p.value, v$k, v$m, v$p),
  beta_cdf = function(v) pbeta(v$x, v$a, v$b),
  beta_sf = function(v) pbeta(v$x, v$a, v$b, lower.tail = FALSE),
  beta_logcdf = function(v) pbeta(v$x, v$a, v$b, log.p = TRUE),
  beta_logsf = function(v) pbeta(v$x, v$a, v$b, lower.tail = FALSE, log.p = TRUE),
  beta_ppf = function(v) qbeta(v$q, v$a, v$b),
  beta_isf = function(v) qbeta(v$q, v$a, v$b, lower.tail = FALSE),
  gaussian_tail = function(v) pnorm(v$x, lower.tail = FALSE),
  gaussian_isf = function(v) qnorm(v$q, lower.tail = FALSE)
)

# Rows are answered in a process of their own. If that raises, crashes or hangs, each is tried alone.
answered <- function(answer, rows) {
  if (.Platform$OS.type != "unix") return(data.frame(result = answer(rows), outcome = "ok")) # Windows cannot fork
  job <- parallel::mcparallel({
    mem.maxVSize(1000) # in MB: binom.test lists every count up to m
    as.double(suppressWarnings(answer(rows)))
  })
  reply <- suppressWarnings(parallel::mccollect(job, wait = FALSE, timeout = 1))
  if (is.double(reply[[1]])) return(data.frame(result = reply[[1]], outcome = "ok"))
  if (is.null(reply)) {
    tools::pskill(job$pid, tools::SIGKILL)
    suppressWarnings(parallel::mccollect(job))
  }
  if (nrow(rows) > 1) return(in_groups(answer, rows, 1))
  data.frame(result = NaN, outcome = if (is.null(reply)) "hung" else "raised")
}

in_groups <- function(answer, rows, size) {
  groups <- split(rows, (seq_len(nrow(rows)) - 1) %/% size)
  do.call(rbind, lapply(groups, answered, answer = answer))
}

# R reads about one decimal in 10,000 as the float beside the nearest. Printing is exact, so 30 digits show the miss.
read_floats <- function(text) {
  near <- as.double(text)
  digits <- function(decimal, first) {
    padded <- paste0(sub("^0+", "", gsub("e.*|[-.]", "", decimal)), strrep("0", 30))
    as.double(substr(padded, first, first + 14))
  }
  gap <- function(first) digits(text, first) - digits(sprintf("%.29e", near), first)
  miss <- (gap(1) + gap(16) / 1e15) / digits(text, 1)
  # The scale keeps a normal float's step from underflowing. A step just short of the miss leaves a tie as it was.
  scale <- ifelse(abs(near) < 1 & abs(near) >= 2^-1022, 2^200, 1)
  ifelse(near != 0 & abs(miss) < 1e-15, (near * scale + near * scale * miss * (1 - 1e-9)) / scale, near)
}

files <- commandArgs(trailingOnly = TRUE)
if (length(files) != 2) stop("give the file of vectors and the file to write")
vectors <- read.csv(files[1], check.names = FALSE, colClasses = "character")
name <- vectors[["function"]][1]
if (!name %in% names(answers)) stop("R has no counterpart of ", name)

# The arguments come before the column "value". As doubles, k + 1 cannot overflow.
results <- as.data.frame(lapply(vectors[seq_len(match("value", names(vectors)) - 1)], read_floats))
replies <- in_groups(answers[[name]], results, 50)
results$result <- replies$result

# write.csv keeps only 15 digits, which would change the arguments. 17 give back the same floats.
results[] <- lapply(results, function(column) sprintf("%.17g", column))
results$regime <- vectors$regime
results$subject <- "R"
results$subject_version <- as.character(getRversion())
results$outcome <- replies$outcome
write.csv(results, files[2])
