[(class_declaration) (interface_declaration) (record_declaration)] @read.controller
