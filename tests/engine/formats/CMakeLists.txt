heddle_tests(formats
    SUITES CorpusTest DumpTest JobTest JoinTest KernelNameTest LimitsTest RealFilesTest SpanExportTest TraceTest
    SOURCES Files.cpp
    LINKS heddle_analysis heddle_formats heddle_format_codegen heddle_predict)
