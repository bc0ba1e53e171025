gisel_add_tool(gisel-opt gisel-opt.cpp LINK MLIRGISel)
gisel_add_tool(gisel-run gisel-run.cpp LINK MLIRGISel)
