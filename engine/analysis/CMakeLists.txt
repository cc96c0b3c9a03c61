heddle_engine_library(analysis
    SOURCES BufferChange.cpp CriticalPath.cpp FlowNetwork.cpp Lanes.cpp MemoryPeak.cpp NodeActivity.cpp
            Occupancy.cpp Overlap.cpp Reference.cpp RunAnalysis.cpp Spread.cpp TimedCopies.cpp
    LINKS heddle_recording)
