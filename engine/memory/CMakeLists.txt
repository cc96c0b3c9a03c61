heddle_engine_library(memory
    SOURCES MemoryPlan.cpp PeakEdges.cpp Surprises.cpp WhyAlive.cpp
    LINKS heddle_analysis heddle_check heddle_history)
