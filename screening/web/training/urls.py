from django.urls import path

from screening.web.training.views import overview, runs, versions

app_name = "training"
urlpatterns = [
    path("", overview.home, name="home"),
    path("retrain/", runs.retrain, name="retrain"),
    path("runs/<int:run_id>/", runs.run, name="run"),
    path("settings/", runs.change_settings, name="settings"),
    path("versions/", overview.history, name="history"),
    path("versions/import/", runs.import_rules, name="import"),
    path("versions/<int:version>/", versions.summary, name="version"),
    path("versions/<int:version>/trade-off/", versions.trade_off, name="trade_off"),
    path("versions/<int:version>/tree/", versions.tree, name="tree"),
    path("versions/<int:version>/findings/", versions.findings, name="findings"),
    path("versions/<int:version>/heat-map/", versions.dependencies, name="dependencies"),
    path("versions/<int:version>/try/", versions.try_checklist, name="try"),
    path("versions/<int:version>/card/", versions.model_card, name="model_card"),
    path("versions/<int:version>/paper/", versions.paper_rules, name="paper_rules"),
    path("versions/<int:version>/activate/", runs.activate, name="activate"),
    path("versions/<int:version>/export/", runs.export_rules, name="export"),
]
