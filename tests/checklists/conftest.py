import pytest


@pytest.fixture
def class_page(world, browse):
    def open_class(**options):
        page = browse(world.teacher, **options)
        page.get_by_role("link", name="checklist for 3A").click()
        page.wait_for_load_state()
        return page

    return open_class
