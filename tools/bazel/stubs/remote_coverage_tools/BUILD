[filegroup(
    name = n,
    visibility = ["//visibility:public"],
) for n in [
    "coverage_report_generator",
    "lcov_merger",
]]
