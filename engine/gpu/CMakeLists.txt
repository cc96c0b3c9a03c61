pkg_check_modules(Elfutils REQUIRED IMPORTED_TARGET libdw libelf)

heddle_engine_library(gpu LINKS heddle_protocol heddle_format_snapshot heddle_toolkit PkgConfig::Elfutils Threads::Threads)
