find_faces = executable('find-faces', 'find_faces.c', dependencies: support_dep)
