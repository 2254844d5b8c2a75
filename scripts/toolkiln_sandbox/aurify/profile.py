"""The user's name and photo."""

from toolkiln_sandbox.aurify.attachments import stored_file
from toolkiln_sandbox.aurify.wire import Call, Failure, Json, check, seconds


def get_profile(call: Call) -> Json:
    books = call.books
    return {
        "id": books.id,
        "user_id": books.user_id,
        "fullname": books.fullname,
        "photo_url": books.photo_url,
        "created_at": seconds(books.created_at),
        "updated_at": seconds(books.created_at),
    }


def update_profile(call: Call) -> Json:
    check(len(call.body.text("fullname")) <= 255, 500, "Internal server error")
    call.books.fullname = call.body.text("fullname")
    return get_profile(call)


def upload_photo(call: Call) -> Json:
    file = stored_file(call.body.required("base64_image"))
    if file is None or file.format not in ("jpg", "png", "webp") or file.size < 1024:
        raise Failure(500, "Internal server error")
    call.books.photo_url = file.image
    return {"success": True, "photo_url": file.image, "message": "Photo uploaded"}


def delete_photo(call: Call) -> None:
    call.books.photo_url = ""
