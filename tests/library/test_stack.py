"""Stack detection, from manifests as people write them."""

import json

import pytest
from support.project import Repository

POM = '<project xmlns="http://maven.apache.org/POM/4.0.0"><dependencies>{}</dependencies></project>'
SPRING = "<dependency><groupId>org.springframework.boot</groupId></dependency>"
MANIFESTS = [
    ("Gemfile", "source 'x'\ngroup :web do\n  gem('rails', '~> 8')\nend\n", "ruby rails"),
    ("Gemfile", "# gem 'rails'\n=begin\ngem 'rails'\n=end\ngem 'rails-html'\n", "ruby"),
    ("shop.gemspec", "s.add_runtime_dependency 'railties'\n", "ruby rails"),
    ("web/package.json", json.dumps({"dependencies": {"react": "19"}}), "node react"),
    ("package.json", '{"devDependencies": {"vue": "3", "typescript": "5"}}', "node typescript vue"),
    ("package.json", '{"description": "not react", "scripts": {"vue": "x"}}', "node"),
    ("tsconfig.json", "{ // comments are allowed\n}", "typescript"),
    ("pyproject.toml", '[project]\ndependencies = ["Django>=5"] # flask\n', "python django"),
    ("pyproject.toml", '[tool.poetry.group.web.dependencies]\nfastapi = "*"\n', "python fastapi"),
    ("Pipfile", '[packages]\nflask = "*"\n', "python flask"),
    ("requirements/web.txt", "-r base.txt\n# django\nFlask[async]==3\n", "python flask"),
    ("requirements.txt", "flask-cors\ndjango_extensions\n", "python"),
    ("setup.py", "needs = ['flask>=2']\nsetup(install_requires=needs)\n", "python flask"),
    ("setup.cfg", "[options]\ninstall_requires =\n  django\n", "python django"),
    ("go.mod", "module x\nrequire (\n\tgithub.com/gin-gonic/gin v1.9.0\n)\n", "go gin"),
    ("go.mod", "module x\nrequire github.com/gin-gonic/gin v1.9.0 // indirect\n", "go"),
    ("crates/a/Cargo.toml", '[dependencies]\ntokio = "1"\n', "rust tokio"),
    ("pom.xml", POM.format(SPRING), "java spring"),
    ("pom.xml", POM.format(f"<!-- {SPRING} -->"), "java"),
    ("build.gradle.kts", '// id("org.springframework.boot")\n', "java"),
    ("build.gradle", "api 'org.springframework.data:spring-data-jpa'", "java spring"),
    ("gradle/libs.versions.toml", '[plugins]\nb.id = "org.springframework.boot"', "java spring"),
    ("gradle/libs.versions.toml", '[libraries]\nweb = "org.springframework:web:6"', "java spring"),
    ("gradle/libs.versions.toml", '[versions]\nspring = "6"', "java"),
    ("pom.xml", POM.format(f"<name>S&oslash;ren</name>{SPRING}"), "java spring"),
    ("pom.xml", POM.format(SPRING.replace("dependency", "exclusion")), "java"),
    ("Cargo.toml", "[target.'cfg(unix)'.dependencies.tokio]\nversion = '1'", "rust tokio"),
    ("Cargo.toml", '[dependencies]\nrt = {\n  package = "tokio",\n}\n', "rust tokio"),
    ("go.mod", 'module "x"\nrequire(\n\t"github.com/gin-gonic/gin" v1.9.0\n)', "go gin"),
    ("go.mod", "module x\nexclude (\n\tgithub.com/gin-gonic/gin v1.9.0\n)\n", "go"),
    ("shop.gemspec", "s.add_dependency(%q<rails>.freeze, ['>= 7'])\n", "ruby rails"),
    ("package.json", '{"optionalDependencies": {"express": "5"}}', "node express"),
    ("pyproject.toml", '[tool.hatch.envs.web]\ndependencies = ["flask"]', "python flask"),
    ("requirements.txt", "django --hash=sha256:00\n", "python django"),
    ("setup.py", "a: list = ['flask']\nsetup(install_requires=a + b, x='\\d')", "python flask"),
    ("setup.cfg", "[options]\ninstall_requires = six; django", "python django"),
    ("setup.cfg", "[options.extras_require]\nweb =\n  flask", "python flask"),
]


@pytest.mark.parametrize(("name", "text", "techs"), MANIFESTS)
def test_a_manifest_shows_its_technologies(project, name, text, techs):
    expected = [{"tech": tech, "file": name} for tech in techs.split()]
    for saved in (text, "\ufeff" + text.replace("\n", "\r\n"), text.encode("utf-16")):
        project.write({name: saved})
        assert project.json("stack") == expected


@pytest.mark.parametrize("git", [True, False])
def test_other_peoples_code_is_no_evidence(tmp_path, git):
    project = Repository(tmp_path / "plain", git)
    folders = ("vendor/x", "web/node_modules/x", "tests/fixtures/app", ".venv/lib", "testdata")
    project.write({f"{folder}/Gemfile": "gem 'rails'" for folder in folders})
    project.write({"services/api/go.mod": "module api\n"})
    assert project.json("stack") == [{"tech": "go", "file": "services/api/go.mod"}]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("package.json", '{\n"dependencies": }'),
        ("Cargo.toml", "[package]\nname =\n"),
        ("pom.xml", "<project>\n</projet>"),
        ("setup.py", "x = 1\nsetup(("),
    ],
)
def test_a_broken_manifest_is_a_warning_with_its_line(project, name, text):
    project.write({name: text, "go.mod": "module x\n"})
    result = project.run("stack", "--json")
    assert json.loads(result.stdout) == [{"tech": "go", "file": "go.mod"}]
    assert f"warning: {name}:2: " in result.stderr


@pytest.mark.parametrize("encoding", ["ISO-8859-1", "GBK", "UTF-16"])
def test_a_manifest_may_declare_its_encoding(project, encoding):
    pom = f'<?xml version="1.0" encoding="{encoding}"?>' + POM.format(f"<a>café</a>{SPRING}")
    setup = f"# coding: {encoding}\nsetup(author='José M', install_requires=['flask'])"
    project.write({"pom.xml": pom.encode(encoding), "setup.py": setup.encode(encoding)})
    assert [row["tech"] for row in project.json("stack")] == ["java", "spring", "python", "flask"]
