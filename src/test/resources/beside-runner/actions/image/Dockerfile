FROM images.invalid/base
ENTRYPOINT ["main", "first"]
