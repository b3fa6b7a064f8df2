CREATE TABLE "unsendings" (
	"person" text NOT NULL,
	"message" text NOT NULL,
	"sender" text NOT NULL,
	"at" timestamp with time zone NOT NULL,
	CONSTRAINT "unsendings_person_message_sender_pk" PRIMARY KEY("person","message","sender")
);
