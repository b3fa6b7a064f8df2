-- Ciphertext does not compress, and trying took most of the time of a large send.
ALTER TABLE "messages" ALTER COLUMN "body" SET STORAGE EXTERNAL;--> statement-breakpoint
ALTER TABLE "slice_chunks" ALTER COLUMN "data" SET STORAGE EXTERNAL;--> statement-breakpoint
-- A body of the usual size stays in its row.
ALTER TABLE "messages" SET (toast_tuple_target = 8160);
