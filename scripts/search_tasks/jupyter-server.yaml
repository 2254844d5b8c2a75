# Model-labelled tasks: what a person asks, and the operations that would do it. Never tune the ranking on these.
What files are in my notebooks folder?:
- GET /api/contents/{path}
Open analysis.ipynb and show me what's in it:
- GET /api/contents/{path}
Make a new empty notebook:
- POST /api/contents/{path}
Save this text as notes.md:
- PUT /api/contents/{path}
Rename draft.ipynb to final.ipynb:
- PATCH /api/contents/{path}
Trash the scratch directory:
- DELETE /api/contents/{path}
Take a snapshot of this notebook before I edit it:
- POST /api/contents/{path}/checkpoints
Roll the file back to the earlier checkpoint:
- POST /api/contents/{path}/checkpoints/{checkpoint_id}
What checkpoints exist for this file?:
- GET /api/contents/{path}/checkpoints
Which kernels are running?:
- GET /api/kernels
Fire up a Python kernel:
- POST /api/kernels
My cell is stuck in a loop, stop it:
- POST /api/kernels/{kernel_id}/interrupt
Reboot the kernel:
- POST /api/kernels/{kernel_id}/restart
Shut down the idle kernel:
- DELETE /api/kernels/{kernel_id}
Which languages can I run here?:
- GET /api/kernelspecs
Open a terminal:
- POST /api/terminals
Close terminal 2:
- DELETE /api/terminals/{terminal_id}
What sessions are open?:
- GET /api/sessions
End this session:
- DELETE /api/sessions/{session}
Switch this session to a different kernel:
- PATCH /api/sessions/{session}
What permissions do I have?:
- GET /api/me
When was the server last active?:
- GET /api/status
Which version of Jupyter is this?:
- GET /api/
Show the notebook section of the settings:
- GET /api/config/{section_name}
Change the tab size in the editor config:
- PATCH /api/config/{section_name}
