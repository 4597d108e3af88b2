# Libraries whose source releases hold a test suite that runs offline.
# Hold out none that another needs, since a task shows the code of its dependencies.
# Weight goes to those with many functions and quick tests.
format: 1
sources:
  - name: boltons
    version: "26.2.0"
    sha256: d39cfd15c1a1c3bd4d705c82252fa9edb8e4f5e8cc039f8e39afac7b1b47e92c
    licence: BSD-3-Clause
    weight: 3
    requirements: []
  - name: cachetools
    version: "8.0.5"
    sha256: cc2dbc2ee6c37e275b479eb2d3600582ac084a2018c19d2365be32f039264300
    licence: MIT
    weight: 1.5
  - name: funcy
    version: "2.1"
    sha256: 8979feb3de7120afd1d00e5a8eae810c1942e4bfbc91697151e9ee1e49f79284
    licence: BSD-3-Clause
    weight: 2
    requirements: [whatever==0.7]
  - name: glom
    version: "25.12.0"
    sha256: 1ae7da88be3693df40ad27bdf57a765a55c075c86c971bcddd67927403eb0069
    licence: BSD-3-Clause
    requirements: [attrs==25.4.0, boltons==26.2.0, face==26.0.1]
    exclude: [glom/test/test_cli.py]
  - name: humanize
    version: "4.17.0"
    sha256: 1d6a36c453dbfbb3f0b34601d2e0b4ce5d48d780305cd45714843f0068fde6ac
    licence: MIT
    weight: 0.8
    requirements: [freezegun==1.5.5, python-dateutil==2.9.0.post0, six==1.17.0]
    exclude: [tests/test_benchmarks.py]
  - name: idna
    version: "3.22"
    sha256: 136575f565152762663bf6bd8c7f11b78fc2e31c9b7bc2305c5a7bc61b7788ed
    licence: BSD-3-Clause
    weight: 0.5
    requirements: []
    exclude: [tests/test_idna_properties.py, tests/test_idna_uts46.py]
  - name: inflection
    version: "0.6.1"
    sha256: 8ae5f93bb0fc7c52afad1988f3730b3d8c56cde9dbc16effcd9b874310e3fdd3
    licence: MIT
    weight: 0.5
  - name: isodate
    version: "0.7.2"
    sha256: 4cd1aa0f43ca76f4a6c6c0292a85f40b35ec2e43e315b59f06e6d32171a953e6
    licence: BSD-3-Clause
    split: eval
  - name: itsdangerous
    version: "2.2.0"
    sha256: e0050c0b7da1eea53ffaf149c0cfbb5c6e2e2b69c4bef22c81fa6eb73e5f6173
    licence: BSD-3-Clause
    weight: 0.5
    requirements: [freezegun==1.5.5, python-dateutil==2.9.0.post0, six==1.17.0]
  - name: markdown
    version: "3.11.4"
    sha256: c911a757f33d64a2578bed2d20c57e007b2aedd8a67bceabd593b31143d54ead
    licence: BSD-3-Clause
    weight: 0.8
    requirements: [PyYAML==6.0.5]
    exclude: [tests/test_syntax/extensions/test_md_in_html.py]
  - name: mistune
    version: "3.4.0"
    sha256: 2eaf7952af928ca8d33b779762effc1da517b62c6ad85ec8ca957e3b07b9782a
    licence: BSD-3-Clause
    weight: 0.8
    exclude: [tests/test_security_edge_cases.py, tests/test_inline_limits.py]
    pytest_args: [-k, not linear]
  - name: parse
    version: "1.22.4"
    sha256: 706d458feed5a81b02768d3156e8070baf6cee7d150a3a3c0cd43101a875c3b5
    licence: MIT
    weight: 1.5
  - name: pyflakes
    version: "4.1.0"
    sha256: 592beb57058eb82eb190fb7514f2081c555c51000b029ff71286a681e6cf2f83
    licence: MIT
  - name: schedule
    version: "1.2.2"
    sha256: 15fe9c75fe5fd9b9627f3f19cc0ef1420508f9f9a46f45cd0769ef75ede5f0b7
    licence: MIT
    weight: 0.7
    requirements: [pytz==2025.2]
  - name: semver
    version: "3.2.2"
    sha256: ac792a1e542488942e6f13c86a5357c32aa2563a7c5f40b05fd5ff6ef6049dc1
    licence: BSD-3-Clause
    weight: 0.8
  - name: tabulate
    version: "0.10.0"
    sha256: e2cfde8f79420f6deeffdeda9aaec3b6bc5abce947655d17ac662b126e48a60d
    licence: MIT
    split: eval
    requirements: []
  - name: tomlkit
    version: "0.15.3"
    sha256: b3c3020ec1a4bd469d12e31fb4da938e7f6ba758cdbec3fd9047db63120eaf81
    licence: MIT
    weight: 1.5
  - name: toolz
    version: "1.2.0"
    sha256: 9667a038e9d6ecba37995e26cb2f59ec6420b6ad8dd9677de59db9b956b08490
    licence: BSD-3-Clause
    weight: 2
