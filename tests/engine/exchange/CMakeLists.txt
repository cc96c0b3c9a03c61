heddle_tests(exchange
    SUITES CorpusTest DumpTest JoinTest KernelNameTest LimitsTest RealFilesTest SpanExportTest TraceTest
    SOURCES Files.cpp
    LINKS heddle_compare heddle_exchange heddle_export heddle_update)
