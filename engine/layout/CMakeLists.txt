heddle_engine_library(layout
    SOURCES Cards.cpp DotColumns.cpp LayeredColumns.cpp Layout.cpp Level.cpp Rows.cpp
    LINKS heddle_graph PkgConfig::Graphviz)
