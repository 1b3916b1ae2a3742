"""Each command of the manual that test_commands.py does not run, under the reason."""

UNRUN = {
    "It installs packages. tests/install/ installs in these ways, in new environments": [
        "make run",
        'make run GOAL="How does Deepthink check a claim, and what happens when a session is '
        'interrupted?" DOCS=docs',
        "make install EXTRAS=",
        ". .venv/bin/activate",
        'pip install "git+$REPOSITORY"',
        "pip wheel --no-deps --wheel-dir dist .",
        "pip install dist/deepthink-*.whl",
    ],
    "It installs what `make test` and `make lint` have installed before they test": [
        "make test",
        "make install",
        "make install EXTRAS=mcp",
        "make install EXTRAS=postgres,mcp",
        "make -C /opt/deepthink install PYTHON=/usr/bin/python3",
        "pip install .",
        'pip install ".[local]"',
        'pip install "deepthink[postgres] @ git+$REPOSITORY"',
        "pip install uv",
    ],
    "It needs a host outside this machine": [
        "uv pip install --torch-backend cpu torch",
        'echo "$KEY" | deepthink setup --provider deepseek --keys-from-stdin',
    ],
    "It needs Claude Code": [
        'claude mcp add --transport stdio --scope user deepthink -- "$PWD/.venv/bin/deepthink" mcp',
    ],
    "It changes the machine, as root. tests/install/ runs nginx with this configuration": [
        "useradd --system --home-dir /var/lib/deepthink deepthink",
        "install --mode 600 /dev/null /etc/deepthink.env",
        "cp /opt/deepthink/deploy/deepthink.service /etc/systemd/system/",
        "cp /opt/deepthink/deploy/nginx.conf /etc/nginx/conf.d/deepthink.conf",
        "nginx -t && systemctl reload nginx",
    ],
    "It needs a running systemd": [
        "systemctl enable --now deepthink",
        "journalctl --unit deepthink",
        "systemd-run --pty --uid deepthink --property EnvironmentFile=/etc/deepthink.env "
        "/opt/deepthink/.venv/bin/deepthink doctor",
    ],
    "It needs a Docker engine": [
        "docker compose up --build --detach --scale worker=2",
        "docker compose logs web",
        "docker compose exec web deepthink user add ada",
        "docker build --tag deepthink .",
        "docker run --publish 127.0.0.1:8000:8000 --volume deepthink:/var/lib/deepthink deepthink",
    ],
}
COMMANDS = {command for commands in UNRUN.values() for command in commands}
