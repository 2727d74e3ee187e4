from django import forms


class KeyForm(forms.Form):
    key = forms.CharField(
        label="Recovery key",
        max_length=300,
        help_text="Capitals, spaces and line breaks do not matter.",
        error_messages={"required": "Type the key from your sheet."},
        # A browser must neither remember it nor send it away to be spell-checked.
        widget=forms.Textarea({"rows": 4, "autocomplete": "off", "spellcheck": "false", "class": "key"}),
    )


class FolderForm(forms.Form):
    folder = forms.CharField(
        label="Folder on the server",
        max_length=400,
        required=False,
        help_text=r"Its whole path, such as /mnt/backups or E:\Backups. Leave it empty to stop the copies.",
        widget=forms.TextInput({"spellcheck": "false", "autocapitalize": "off"}),
    )
