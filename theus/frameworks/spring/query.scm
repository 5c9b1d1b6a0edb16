[(class_declaration) (interface_declaration)] @read.controller
