heddle_ui_library(canvas
    SOURCES Breadcrumb.cpp Canvas.cpp CanvasInput.cpp CanvasMenus.cpp CardPainter.cpp Clipboard.cpp ClipConstants.cpp
            Definitions.cpp
            Gestures.cpp GraphEditor.cpp Marks.cpp Minimap.cpp Placement.cpp Routing.cpp Saving.cpp Scene.cpp
            ScenePainter.cpp Stencils.cpp Walking.cpp Wording.cpp
    LINKS heddle_compare heddle_layout heddle_ui_session heddle_ui_theme)
