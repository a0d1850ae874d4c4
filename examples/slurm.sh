#!/bin/bash
# sbatch --array=1-$(wc -l <LIST) slurm.sh LIST FOLDER: a task for each file in LIST, one to a line.
# Add --gres=gpu:1 for a GPU each. A second run does what is left.
#SBATCH --job-name=seamcarve
#SBATCH --cpus-per-task=2
set -euo pipefail

input=$(sed -n "${SLURM_ARRAY_TASK_ID:?this is an array job}p" "${1:?}")
gst-seamcarve --aspect 9:16 --n-threads "$SLURM_CPUS_PER_TASK" --output-dir "${2:?}" -- "$input"
