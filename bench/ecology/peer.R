# Rscript peer.R WEB.csv INDEX SAMPLES prints the processor seconds, the index, and its null mean and deviation.
arguments <- commandArgs(trailingOnly = TRUE)
suppressMessages(library(vegan))
web <- as.matrix(read.csv(arguments[1], row.names = 1))
samples <- as.integer(arguments[3])

# vegan's curveball is one chain, which makes one trade between samples unless told otherwise.
# Five trades for each species make successive samples nearly independent, and cost little.
trades <- 5 * sum(dim(web))
job <- switch(arguments[2],
  nodf = function() {
    nodf <- function(x) nestednodf(x)$statistic[["NODF"]]
    oecosimu(web, nodf, "curveball", nsimul = samples, burnin = 10 * trades, thin = trades)
  },
  weighted_nodf = function() {
    nodf <- function(x) nestednodf(x, weighted = TRUE)$statistic[["NODF"]]
    oecosimu(web, nodf, "r2dtable", nsimul = samples)
  },
  h2 = {
    suppressMessages(library(bipartite))
    function() oecosimu(web, function(x) H2fun(x)[["H2"]], "r2dtable", nsimul = samples)
  }
)
set.seed(1)
seconds <- sum(system.time(result <- job())[c("user.self", "sys.self")])
null <- as.vector(result$oecosimu$simulated)
cat(seconds, result$oecosimu$statistic, mean(null), sd(null), "\n")
