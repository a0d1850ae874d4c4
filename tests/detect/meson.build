foreach name : ['bar_finder', 'detector_job', 'margin_finder', 'mouths', 'text_finder']
  test(name, executable(name, name + '.c', dependencies: support_dep),
    suite: 'unit', protocol: 'tap')
endforeach
