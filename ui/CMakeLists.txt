# Each folder uses only those before it.
foreach(folder widgets model canvas timeline panels/findings panels/source inspector panels/buffers panels/compare
               panels/executables panels/streams panels/memory panels/constants panels/profile panels/record
               panels/snapshot panels/calls lessons help shell)
    add_subdirectory(${folder})
endforeach()
