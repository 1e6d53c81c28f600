"""A case for each row of the emulator's tables, with what the vendor's manual says it gives."""
