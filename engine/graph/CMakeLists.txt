heddle_engine_library(graph
    SOURCES Buffer.cpp Document.cpp Edits.cpp Extent.cpp Graph.cpp KernelFacts.cpp Number.cpp Operation.cpp Topology.cpp
    LINKS heddle_base)
