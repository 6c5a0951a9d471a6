# Which `by` column names the animal, for whom the adaptive method defines a bout.

# The kind of column that each usual name stands for, with or without an ending such as `_id`.
kinds_by_name <- local({
  words <- list(
    animal = c(
      "subject", "subj", "animal", "individual", "participant", "rat", "mouse", "mice", "pigeon",
      "bird", "cow", "fly", "seal", "monkey", "device", "id"
    ),
    occasion = c("session", "day", "date", "week", "trial", "night", "file", "block", "bin"),
    condition = c(
      "group", "dose", "drug", "treatment", "condition", "diet", "sex", "genotype", "strain",
      "phase", "component", "schedule", "trial_type"
    ),
    event = "event"
  )
  endings <- c("", outer(c("", "_", ".", " "), c("id", "no", "number", "name"), paste0))
  names <- outer(unlist(words), endings, paste0)
  list(name = c(names), kind = rep_len(rep(names(words), lengths(words)), length(names)))
})

# What each column's name says that it holds.
column_kinds <- function(names) {
  kinds <- kinds_by_name$kind[match(tolower(names), kinds_by_name$name)]
  replace(kinds, is.na(kinds), "unknown")
}

# The names of the columns that tell animals apart. There are none if all records are one animal's.
animal_columns <- function(method, table, call) {
  keys <- table$records$keys
  stated <- method[["animal"]]
  if (!is.null(stated) && all(stated %in% names(keys))) {
    return(stated)
  }
  if (!is.null(stated) && !has_choice(method)) {
    abort_argument(stated, "columns that are in `by`", "animal", call)
  }
  names <- names(keys)[!names(keys) %in% names(method[["behaviours"]])]
  rank <- match(column_kinds(names), c("animal", "unknown", "condition"))
  candidates <- names[which(rank == min(rank, Inf, na.rm = TRUE))]
  if (length(candidates) < 2) {
    return(candidates)
  }
  name <- most_alike(keys[candidates], table)
  inform_boutwise(c(
    "Took {.field {name}} for the animal, as records that share it are most alike.",
    i = "To state the column, use {.code method = method_adaptive(animal = )}."
  ), "animal")
  name
}

# The column that explains most of how the records' intervals differ, by Pillai's trace. A treatment
# moves records along one or two directions, where animals differ along many.
most_alike <- function(keys, table) {
  counts <- vapply(keys, vctrs::vec_unique_count, 1L)
  found <- run_batch("Comparing records", function(batch) rs_interval_quantiles(table, batch))
  logs <- log(do.call(cbind, found[-1]))
  record <- found$record[is.finite(rowSums(logs))]
  directions <- if (length(record) > 2 * ncol(logs)) {
    decomposed <- qr(scale(logs[is.finite(rowSums(logs)), ], scale = FALSE))
    qr.Q(decomposed)[, seq_len(decomposed$rank), drop = FALSE]
  }
  explained <- function(column) {
    group <- vctrs::vec_group_id(vctrs::vec_slice(column, record))
    by_chance <- (attr(group, "n") - 1) / (length(record) - 1)
    if (is.null(directions) || by_chance == 1) {
      # Each record is then its own animal, unless another column explains more than one direction.
      return(1)
    }
    trace <- sum(rowsum(directions, group)^2 / tabulate(group))
    (trace - ncol(directions) * by_chance) / (1 - by_chance)
  }
  names(keys)[[order(-pmax(vapply(keys, explained, 1), 1), -counts)[[1]]]]
}
