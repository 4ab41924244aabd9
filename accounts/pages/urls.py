from django.urls import path

from accounts.pages import keys, members

urlpatterns = [
    path("members/", members.members, name="members"),
    path("members/<int:member_id>/", members.change_roles, name="member-roles"),
    path("members/<int:member_id>/account/", members.edit_account, name="member-account"),
    path("members/<int:member_id>/link/", members.new_link, name="member-link"),
    path("keys/", keys.keys, name="keys"),
    path("keys/<int:key_id>/rotate/", keys.rotate, name="key-rotate"),
    path("keys/<int:key_id>/revoke/", keys.revoke, name="key-revoke"),
]
