foreach(folder theme help session canvas inspector source findings timeline buffers workspace streams memory constants export profile lessons window)
    add_subdirectory(${folder})
endforeach()
