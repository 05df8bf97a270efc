# A workspace of its own, so that installing Belay skips it. No install script runs, so none reports the install.
nodeLinker: hoisted
ignoreScripts: true
