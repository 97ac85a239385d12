"""The Python procedures of `store/sql/objects`. This room can be imported only in a backend."""

import os

from tqdm import tqdm

# Before NumPy loads: its pools of threads would outlive the call, and take the backend's signals.
os.environ.update(
    dict.fromkeys(
        ["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"], "1"
    ),
    TOKENIZERS_PARALLELISM="false",
    HF_HUB_OFFLINE="1",
)
tqdm.monitor_interval = 0  # or even a library's hidden progress bar starts a thread
