installer_dir = get_option('prefix') / get_option('datadir') / 'seamcarve/installer'

# Python follows the link, and finds the other modules beside its target.
install_subdir('.', install_dir: installer_dir, strip_directory: true,
  exclude_files: 'meson.build', exclude_directories: '__pycache__')
install_symlink('seamcarve-install-models', pointing_to: installer_dir / 'install.py',
  install_dir: get_option('bindir'))
