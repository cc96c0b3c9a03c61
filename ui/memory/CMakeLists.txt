heddle_ui_library(memory
    SOURCES AllocationList.cpp BenchPanel.cpp CounterChart.cpp HolderChart.cpp LifetimesPanel.cpp MemoryPanel.cpp
            MemoryPanelTools.cpp PlanChart.cpp PlanSummary.cpp PoolForm.cpp Prose.cpp RowChart.cpp SizeText.cpp
            StepAxis.cpp StepChart.cpp
    LINKS heddle_memory heddle_ui_help heddle_ui_session heddle_ui_theme)
