"""The variables of GitHub Actions, GitLab CI and CircleCI."""

from theus.frameworks.spec import Framework

FRAMEWORKS = (
    Framework(
        __name__,
        ("yaml",),
        path=r"(?:^|/)(?:\.github/workflows/|action\.ya?ml$|\.gitlab/|\.circleci/)|\.gitlab-ci",
        query=None,
    ),
)
