heddle_ui_library(canvas
    SOURCES BoxIndex.cpp Breadcrumb.cpp Canvas.cpp CanvasFolds.cpp CanvasInput.cpp CanvasMenus.cpp CardPainter.cpp
            CardParts.cpp Clipboard.cpp ClipConstants.cpp CrowdPainter.cpp Definitions.cpp Drawing.cpp FoldPainter.cpp
            Folds.cpp Gestures.cpp GraphEditor.cpp Marks.cpp Minimap.cpp Placement.cpp Routing.cpp Saving.cpp
            Scene.cpp ScenePainter.cpp Sprites.cpp Stencils.cpp TextBatch.cpp Walking.cpp Wording.cpp
    LINKS heddle_compare heddle_folding heddle_ui_session heddle_ui_theme)
