foreach(folder base graph files document update recording link history check capture analysis constants compare layout
               profile exchange export api)
    add_subdirectory(${folder})
endforeach()
if(HEDDLE_HAS_CUDA)
    add_subdirectory(cuda)
endif()
