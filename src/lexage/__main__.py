def main() -> None:
    try:
        from lexage.cli.main import run
    except KeyboardInterrupt:  # `run` is not there yet to end quietly
        raise SystemExit(130) from None
    run()


if __name__ == "__main__":
    main()
