foreach name : ['bar_finder', 'margin_finder', 'text_finder']
  test(name, executable(name, name + '.c', dependencies: support_dep),
    suite: 'unit', protocol: 'tap')
endforeach
