services:
  rocauc:
    build: .
    ports:
      - "127.0.0.1:8501:8501"
    volumes:
      - reviews:/data
    read_only: true
    # Uploads pass through /tmp. It counts towards the memory limit.
    tmpfs:
      - /tmp:size=2g,mode=1777
    mem_limit: 8g
    cap_drop: [ALL]
    security_opt: [no-new-privileges:true]
    restart: unless-stopped

volumes:
  reviews:
