# Sets have_opencl, and opencl_sources and opencl_dep for libcarve. Only OpenCL's headers are
# needed: the ICD loader is loaded at run time, and the driver compiles the kernels.

opencl_args = ['-DCL_TARGET_OPENCL_VERSION=120']
have_opencl = cc.check_header('CL/cl.h', args: opencl_args, required: get_option('opencl'))
summary('OpenCL back end', have_opencl ? 'yes' : 'no (it needs CL/cl.h, as in opencl-c-headers)')

if not have_opencl
  opencl_sources = files('stub.c')
  opencl_dep = declare_dependency()
  subdir_done()
endif

program_inc = custom_target('program.inc',
  input: 'kernels/program.cl',
  output: 'program.inc',
  depfile: 'program.d',
  command: [files('embed'), '@OUTPUT@', '@DEPFILE@', cc.cmd_array(), '-E', '-P', '-x', 'c', '-undef',
            '-nostdinc', '-D__OPENCL_VERSION__=120', '-I', meson.project_source_root(), '@INPUT@'],
)

opencl_sources = [files('api.c', 'backend.c', 'context.c', 'device.c', 'exact_frame.c', 'gpu.c', 'seams.c'), program_inc]
opencl_dep = declare_dependency(compile_args: opencl_args, dependencies: cc.find_library('dl', required: false))
