# The most bytes by which the process grows while `code` runs. Linux only.
function(code) {
  bytes <- function(field) {
    line <- grep(field, readLines("/proc/self/status"), value = TRUE)
    1024 * as.double(gsub("[^0-9]", "", line))
  }
  writeLines("5", "/proc/self/clear_refs")
  before <- bytes("VmRSS")
  force(code)
  bytes("VmHWM") - before
}
