[(class_declaration) (object_declaration)] @read.controller
